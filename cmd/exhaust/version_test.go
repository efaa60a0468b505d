package main

import (
	"runtime/debug"
	"strings"
	"testing"
)

func TestVersionSaysOnlyWhatWasRecorded(t *testing.T) {
	const commit = "0123456789abcdef0123456789abcdef01234567"
	for _, c := range []struct{ version, modified, want string }{
		{"v1.2.3", "false", "exhaust v1.2.3 (commit 0123456789ab, go"},
		{"v1.2.3+dirty", "true", "exhaust v1.2.3+dirty (commit 0123456789ab with uncommitted changes, go"},
		{"v1.2.3", "", "exhaust v1.2.3 (no commit recorded, go"},
		{"(devel)", "true", "exhaust development build (commit 0123456789ab with uncommitted changes, go"},
		{"(devel)", "", "exhaust development build (no commit recorded, go"},
		{"", "", "exhaust development build (no commit recorded, go"},
	} {
		info := &debug.BuildInfo{Main: debug.Module{Version: c.version}}
		if c.modified != "" {
			info.Settings = []debug.BuildSetting{{Key: "vcs.revision", Value: commit}, {Key: "vcs.modified", Value: c.modified}}
		}
		if got := describeBuild(info).String(); !strings.HasPrefix(got, c.want) {
			t.Errorf("got %q, want %q...", got, c.want)
		}
	}
}
