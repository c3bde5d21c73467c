package io.tallygate.config;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.jspecify.annotations.Nullable;

/**
 * Makes a record component a setting. Its name is the key in the file, and its type decides how the
 * text is read: as one of the types in {@link ValueParsers}, a list of them, or a nested section.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
@interface Setting {
  /** Written as in the file. Without a default, an unset value is empty, zero, false or null. */
  String byDefault() default "";

  boolean required() default false;

  /** The bounds of a number or a duration, written as in the file. */
  String min() default "0";

  String max() default "" + Integer.MAX_VALUE;

  /** The only words that a string may be, as in {@code "disable, prefer"}. */
  String oneOf() default "";

  /** The characters at which the text of a list is split. */
  String separators() default ",";

  /** The record to bind instead, where the file has a different shape than the component's type. */
  Class<? extends Builder> builder() default Builder.class;

  /** A section as it is written in the file, which builds the value that the gateway uses. */
  interface Builder {
    @Nullable Object build();
  }
}
