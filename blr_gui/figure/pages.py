"""Rich text laid out on pages, for a PDF or for its preview."""

from PySide6.QtCore import QBuffer, QLocale, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QImage,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)

from blr_gui.core.progress import tracked
from blr_gui.figure.application import application
from blr_gui.figure.theme import LIGHT

DPI = 96  # of the pixels in which the text is laid out
TEXT_WIDTH, MARGIN = 660, 56  # pixels; the margin is above and below
FONT = 12
PRINTED = 2.5  # times the layout, at which a figure keeps its thin lines


class Pages:
    def __init__(self, html: str) -> None:
        letter = QLocale.system().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
        self.paper = QPageSize(QPageSize.PageSizeId.Letter if letter else QPageSize.PageSizeId.A4)
        self.size = self.paper.sizePixels(DPI)
        font = application().font()
        font.setPixelSize(FONT)
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        self.text = QTextDocument()
        self.text.setDefaultFont(font)
        self.text.setUseDesignMetrics(True)
        self.text.setDocumentMargin(0)
        self.text.setPageSize(QSizeF(TEXT_WIDTH, self.size.height() - 2 * MARGIN))
        self.text.setHtml(html)
        self._keep_headings_with_their_text()

    def __len__(self) -> int:
        return self.text.pageCount()

    def pdf(self, title: str) -> bytes:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(buffer)
        writer.setTitle(title)
        writer.setResolution(DPI)
        writer.setPageSize(self.paper)
        writer.setPageMargins(QMarginsF())
        with QPainter(writer) as painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            for page in tracked(range(len(self))):
                if page:
                    writer.newPage()
                self._paint(painter, page)
        return bytes(buffer.data().data())

    def image(self, page: int, width: int) -> QImage:
        """Painted larger and then shrunk, since a painter shrinks the figures coarsely."""
        scale = max(width / self.size.width(), PRINTED)
        image = QImage(self.size * scale, QImage.Format.Format_RGB32)
        image.fill(QColor(LIGHT.paper))
        with QPainter(image) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing
            )
            painter.scale(scale, scale)
            self._paint(painter, page)
        return image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)

    def _paint(self, painter: QPainter, page: int) -> None:
        height, context = self.text.pageSize().height(), QAbstractTextDocumentLayout.PaintContext()
        palette = QPalette()
        palette.setColor(QPalette.ColorRole.Text, QColor(LIGHT.ink))  # whatever the window's theme
        context.palette, context.clip = palette, QRectF(0, page * height, TEXT_WIDTH, height)
        painter.save()
        painter.translate((self.size.width() - TEXT_WIDTH) / 2, MARGIN - page * height)
        if len(self) > 1:
            painter.setFont(self.text.defaultFont())
            painter.setPen(LIGHT.muted)
            foot = QRectF(0, (page + 1) * height, TEXT_WIDTH, MARGIN)
            painter.drawText(foot, Qt.AlignmentFlag.AlignCenter, f"{page + 1} of {len(self)}")
        painter.setClipRect(context.clip)
        self.text.documentLayout().draw(painter, context)
        painter.restore()

    def _keep_headings_with_their_text(self) -> None:
        """Qt has no rule for it. A heading with no room for a few lines beneath it starts a page."""
        block, height = self.text.begin(), self.text.pageSize().height()
        while block.isValid():
            if (look := block.blockFormat()).headingLevel():
                top = self.text.documentLayout().blockBoundingRect(block).top()
                if height - top % height < 7 * FONT:
                    look.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
                    QTextCursor(block).setBlockFormat(look)
            block = block.next()
