//go:build !linux

package cli

func enableHugePages(int64) {}
