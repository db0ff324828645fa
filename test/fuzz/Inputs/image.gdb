break helper
break from_library
run
backtrace full
print table
step 3
backtrace full
finish
delete 1
continue
info args
delete
continue
