"""The challenge: tables with hidden traps, and the verdict on an answer."""
