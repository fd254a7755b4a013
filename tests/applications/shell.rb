p `echo b a b | tr ' ' '\n'`.split.group_by(&:itself).transform_values(&:size)
system("sh", "-c", "exit 3")
p $?.exitstatus
p IO.popen("sort", "r+") { |sort| sort.puts %w[pear apple]; sort.close_write; sort.readlines }
p java.util.TreeSet.new([3, 1, 2]).to_a, (1..20).reduce(:*)
