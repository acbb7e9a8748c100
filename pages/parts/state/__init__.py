"""The visitor's document: binding controls to it, undoing changes and keeping it."""
