complete -c stacklift -a '(stacklift --complete (commandline -opc)[2..] "$(commandline -ct)" 2>/dev/null)'
