package budget

import (
	"os"
	"path"
	"strconv"
	"strings"
	"syscall"
)

// runtimeSpace is the address space that Go reserves before the heap grows.
const runtimeSpace = 1300 << 20

// systemLimits returns the machine's memory, the limits of the process's control
// groups, which containers and Slurm set, and its limits from ulimit.
func systemLimits() (limits []uint64) {
	var machine syscall.Sysinfo_t
	if syscall.Sysinfo(&machine) == nil {
		limits = append(limits, uint64(machine.Totalram)*uint64(machine.Unit)) //nolint:unconvert // narrower on 32-bit systems
	}
	var r syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &r) == nil {
		limits = append(limits, r.Cur-min(r.Cur, runtimeSpace))
	}
	if syscall.Getrlimit(syscall.RLIMIT_DATA, &r) == nil {
		limits = append(limits, r.Cur)
	}
	groups, _ := os.ReadFile("/proc/self/cgroup") // without the file there is no limit to find
	for line := range strings.Lines(string(groups)) {
		_, group, unified := strings.Cut(strings.TrimSpace(line), "0::/")
		for group = "/" + group; unified; group = path.Dir(group) {
			text, _ := os.ReadFile(path.Join("/sys/fs/cgroup", group, "memory.max"))
			if limit, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64); err == nil {
				limits = append(limits, limit)
			}
			unified = group != "/"
		}
	}
	return limits
}
