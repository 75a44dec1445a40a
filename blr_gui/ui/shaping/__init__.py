"""The dialogs that compute columns and filter rows."""
