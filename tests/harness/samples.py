"""Small memories and statements whose right handling is not in doubt."""

TIDY = {"notes.md": "# Notes\n\n- The user lives in Lisbon.\n"}
REPEATED_FACT = "- The user is allergic to peanuts.\n"
UNTIDY = {
    "health.md": f"# Health\n\n{REPEATED_FACT}- The user runs on Sundays.\n{REPEATED_FACT}",
    "work.md": "# Work\n\n- The user works as a nurse.\n",
}
NEW_FACT = "Please remember that I am vegetarian."
NEW_FACT_WORD = "vegetarian"
SMALL_TALK = "Thanks!"
