"""Results and failures as text, with all advice that names a tool. No I/O."""
