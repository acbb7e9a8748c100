"""The questions whose answers differ in continuous time, a module each."""
