"""`tabwire cdp`: the protocol-level debugger."""
