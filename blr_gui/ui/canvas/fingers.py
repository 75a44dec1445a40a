"""What two fingers mean: a scroll pans, and a pinch zooms."""

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QGuiApplication, QInputDevice, QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QGestureEvent, QPinchGesture, QWidget

NOTCH = 120  # a wheel's angle for one click
PIXELS_A_NOTCH = 60


def scrolled(event: QWheelEvent) -> QPointF | None:
    """How far to pan, unless it is a wheel's turn or comes with Ctrl, which is how Windows sends a pinch."""
    # Wayland calls every pointer a touchpad, but like macOS it gives a touchpad's scrolls their phases.
    touchpad = (
        event.deviceType() == QInputDevice.DeviceType.TouchPad and QGuiApplication.platformName() != "wayland"
    )
    fingers = touchpad or event.phase() != Qt.ScrollPhase.NoScrollPhase or not event.angleDelta().y()
    if not fingers or event.modifiers() & Qt.KeyboardModifier.ControlModifier:
        return None
    return QPointF(event.pixelDelta()) or QPointF(event.angleDelta()) * (PIXELS_A_NOTCH / NOTCH)


def pinched(event: QEvent, widget: QWidget) -> tuple[QPointF, float] | None:
    """Where in the widget, and by what factor the fingers have spread: on a touchpad, or on the screen."""
    if (
        isinstance(event, QNativeGestureEvent)
        and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
    ):
        return event.position(), max(1 + event.value(), 0.1)
    if isinstance(event, QGestureEvent) and isinstance(
        pinch := event.gesture(Qt.GestureType.PinchGesture), QPinchGesture
    ):
        return widget.mapFromGlobal(pinch.centerPoint()), max(pinch.scaleFactor(), 0.1)
    return None
