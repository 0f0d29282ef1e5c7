@node "%~dp0pawl" %*
