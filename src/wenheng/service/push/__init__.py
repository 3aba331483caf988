"""Subscriptions, the outbox, and delivery to webhooks and group-chat bots."""
