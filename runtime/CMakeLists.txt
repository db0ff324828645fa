# The target side: headers, device files and rts2xx.lib.
