"""One tab: its frames, navigation, dialogs, console and scripts."""
