"""What surrounds the canvas: menus, toolbar, notices, status bar and help."""
