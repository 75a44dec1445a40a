"""The tabs beneath the canvas. Each knows the Session, and none knows another."""
