import subprocess
from java.util import TreeMap

counts = TreeMap()
for word in subprocess.check_output("echo b a b | tr ' ' '\\n'", shell=True).split():
    counts[word] = counts.getOrDefault(word, 0) + 1
print counts, sum(n * n for n in range(1000)), subprocess.call(["sh", "-c", "exit 3"])
