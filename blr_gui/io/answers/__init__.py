"""What is asked of a fit, as tables and sentences that the window, the report and the workbook share."""
