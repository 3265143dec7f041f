"""The server: the REST API and WebSocket, and the console, table display and overlay that use them."""
