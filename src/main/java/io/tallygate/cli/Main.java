package io.tallygate.cli;

public final class Main {
  private Main() {}

  public static void main(String[] args) {}
}
