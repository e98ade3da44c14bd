"""Traffic: capture, HAR, interception, cookies and storage."""
