"""The local metrics, which judge identities within a horizon."""
