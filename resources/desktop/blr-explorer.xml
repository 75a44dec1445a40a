<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-blr-project">
    <comment>BLR Explorer project</comment>
    <glob pattern="*.blr"/>
  </mime-type>
</mime-info>
