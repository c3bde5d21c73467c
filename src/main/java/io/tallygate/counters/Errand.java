package io.tallygate.counters;

import com.google.common.collect.Maps;
import io.tallygate.counters.cache.CacheFill;
import io.tallygate.model.Change;
import io.tallygate.model.IncrementId;
import io.tallygate.model.Problem;
import io.tallygate.model.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tickets for one target that travel together, and are applied in their order. */
record Errand(Target target, List<Ticket> tickets, CacheFill evidence) {

  /**
   * The most tickets that are merged. Each brings up to two members, a member takes up to four
   * arguments of a Redis command, and Lua can pass fewer than 8,000.
   */
  static final int MAX_SIZE = 800;

  static Errand of(Ticket ticket) {
    return new Errand(ticket.target(), List.of(ticket), CacheFill.NONE);
  }

  /** Makes one errand for each target. */
  static List<Errand> group(List<Ticket> tickets) {
    var errands = new ArrayList<Errand>(tickets.size());
    Map<Target, Errand> byTarget = Maps.newHashMapWithExpectedSize(tickets.size());
    for (Ticket ticket : tickets) {
      Errand errand = byTarget.get(ticket.target());
      if (errand == null) {
        errand = new Errand(ticket.target(), new ArrayList<>(2), CacheFill.NONE);
        byTarget.put(ticket.target(), errand);
        errands.add(errand);
      }
      errand.tickets.add(ticket);
    }
    return errands;
  }

  /**
   * Joins the errands for each target. One with evidence stays apart: it covers its own members.
   */
  static List<Errand> merge(List<Errand> errands) {
    var merged = new ArrayList<Errand>(errands.size());
    var byTarget = new HashMap<Target, List<Ticket>>();
    for (Errand errand : errands) {
      if (!(errand.evidence instanceof CacheFill.None)) {
        merged.add(errand);
        continue;
      }
      List<Ticket> tickets = byTarget.get(errand.target);
      if (tickets == null) {
        tickets = new ArrayList<>(errand.size());
        byTarget.put(errand.target, tickets);
        merged.add(new Errand(errand.target, tickets, CacheFill.NONE));
      }
      tickets.addAll(errand.tickets);
    }
    return merged;
  }

  /** Refuses the errands that have waited too long, and returns the others. */
  static List<Errand> refuseOverdue(List<Errand> errands) {
    var timely = new ArrayList<Errand>(errands.size());
    long now = System.nanoTime();
    for (Errand errand : errands) {
      if (errand.tickets.get(0).isOverdue(now)) {
        errand.refuse(Problem.OVERLOADED);
      } else {
        timely.add(errand);
      }
    }
    return timely;
  }

  int size() {
    return tickets.size();
  }

  Errand with(CacheFill brought) {
    return new Errand(target, tickets, brought);
  }

  List<String> users() {
    var users = new ArrayList<String>(tickets.size());
    for (Ticket ticket : tickets) {
      String user = ticket.request().user();
      if (user != null) {
        users.add(user);
      }
    }
    return users;
  }

  Set<IncrementId.IdempotencyKey> keys() {
    var keys = new HashSet<IncrementId.IdempotencyKey>();
    for (Ticket ticket : tickets) {
      if (ticket.change() instanceof Change.Increment increment
          && increment.id() instanceof IncrementId.IdempotencyKey key) {
        keys.add(key);
      }
    }
    return keys;
  }

  boolean writes() {
    for (Ticket ticket : tickets) {
      if (ticket.change() != null) {
        return true;
      }
    }
    return false;
  }

  List<Change> changes() {
    var changes = new ArrayList<Change>();
    for (Ticket ticket : tickets) {
      Change change = ticket.change();
      if (change != null) {
        changes.add(change);
      }
    }
    return changes;
  }

  boolean isOverdue() {
    return tickets.get(0).isOverdue(System.nanoTime());
  }

  void refuse(Problem problem) {
    tickets.forEach(ticket -> ticket.answer(problem));
  }
}
