"""What the host refuses. Each number is chosen, well above what a playtest needs."""

CONNECTIONS = 500
TESTERS = 5_000
TABLES = 10_000
UNFINISHED_A_TESTER = 10
NAME_LETTERS = 24
COMMENT_LETTERS = 2_000
MESSAGE_BYTES = 16_384
MESSAGES_A_SECOND, MESSAGES_AT_ONCE = 20, 40
RULE_SECONDS = 5
"""For one move or one picture. Every other table waits meanwhile."""
BOT_SECONDS = 120
