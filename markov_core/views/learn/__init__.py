"""The Learn page: a lesson's answer, and where its example opens."""
