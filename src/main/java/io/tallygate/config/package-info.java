/**
 * Reads and checks the settings, into immutable records.
 *
 * <p>{@code SettingsSource} lays the environment over the YAML file, and {@code SettingsBinder} has
 * Jackson bind the result to {@code Settings}. To add a setting, add a record component with
 * {@code @Setting}. A check that involves several settings goes in the record's constructor.
 */
@NullMarked
package io.tallygate.config;

import org.jspecify.annotations.NullMarked;
