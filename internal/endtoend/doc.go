// Package endtoend holds only tests. They use exhaust as its users do: built,
// installed or unpacked, imported by another module, stopped, killed, resumed
// and scheduled. They also run the commands that the manual shows.
package endtoend
