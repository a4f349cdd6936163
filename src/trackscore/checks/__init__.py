"""Why an input looks wrong. Checks only report; nothing is ever repaired."""
