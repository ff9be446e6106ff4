"""People's moves beside the bots'."""
