"""The wire: transports, the connection and its flat sessions."""
