package tool

import (
	"slices"
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/summarize/lex"
)

var systemTools = []Tool{
	{
		Names: "shellmem cd pushd popd z j ls ll la l eza exa lsd tree pwd clear reset cls history fc exit logout true false : " +
			"man tldr help info jobs fg bg disown tmux screen zellij date cal sleep wait open xdg-open pbcopy xclip alias bash zsh sh fish " +
			"echo printf read set setopt shopt trap",
		Usual: Noise,
	},
	{Names: "export unset source . umask hash rehash direnv deactivate newgrp", Usual: Choose, Refine: refineSetting},
	{Names: "ulimit prlimit", Usual: Choose, Refine: refineSetting, Mends: "too many open, limit"},
	{
		Names: "nvm fnm volta pyenv rbenv rvm goenv jenv sdk tfenv tgenv tfswitch asdf mise conda update-alternatives",
		Usual: Choose, Refine: refineSetting, Mends: "version",
	},
	{
		Names: "systemctl service supervisorctl launchctl", Tag: "systemd", Anywhere: true, Valued: "-H -p -t -n --type --state",
		Verbs:  Verbs{Start: "daemon-reload, enable, unmask, reset-failed"},
		Refine: refineService,
		Read: func(_ *Call, output string) string {
			state, _, _ := strings.Cut(lex.Between(output, "Active: ", ";"), " since")
			return state
		},
	},
	{
		Names: "journalctl dmesg", Tag: "systemd", Anywhere: true, Usual: Look, Valued: "-n -p --since --until", Mends: "disk, no space", Read: readLog,
		Refine: func(c *Call) {
			if c.Has("--vacuum-size", "--vacuum-time") {
				c.Effect, c.Verb = Remove, "purge"
			}
		},
	},
	{
		Names: "nginx apachectl haproxy sshd", Anywhere: true, Usual: Start,
		Refine: func(c *Call) {
			if c.Has("-t", "-T", "-c") || c.Target(0) == "configtest" {
				c.Effect = Check
			}
		},
	},
	{Names: "df", Anywhere: true, Usual: Look, Read: readDisks},
	{Names: "free", Anywhere: true, Usual: Look, Read: readMemory},
	{Names: "ps top htop btop uptime du id whoami groups hostname uname env printenv w who last lsblk vmstat iostat nproc sar strace ldd " +
		"lsmod lsattr lscpu lspci lsusb findmnt blkid getfacl getenforce sestatus vgs lvs pvs smartctl locale klist nvidia-smi", Anywhere: true, Usual: Look},
	{Names: "pgrep pidof lsof which type command whereis getent test [ [[ cmp", Anywhere: true, Usual: Look, SaysNo: 1},
	{Names: "kill pkill killall fuser", Anywhere: true, Usual: Remove, Destroys: "*", Refine: func(c *Call) {
		if c.Has("-0", "-l") || c.Name == "fuser" && !c.hasLetter("k") {
			c.Effect = Look
		}
	}},
	{Names: "chmod chown chgrp setfacl chattr xattr usermod gpasswd setcap", Usual: Permit},
	{Names: "restorecon chcon setsebool setenforce semanage semodule aa-complain", Anywhere: true, Usual: Permit, Refine: listsWith("-l")},
	{Names: "update-ca-certificates update-ca-trust keytool mkcert", Anywhere: true, Usual: Permit, Mends: "certificat", Refine: listsWith("-list")},
	{Names: "certbot kubeadm step acme.sh", Anywhere: true, Mends: "certificate has expired"},
	{Names: "useradd adduser groupadd", Anywhere: true, Usual: Change},
	{Names: "mount umount", Anywhere: true, Usual: Change, Refine: func(c *Call) {
		if c.Name == "umount" {
			c.Effect = Remove
		} else if len(c.Args) == 0 {
			c.Effect = Look
		}
	}},
	{Names: "swapon swapoff", Anywhere: true, Usual: Change, Mends: "swap, memory", Refine: listsWith("--show", "-s")},
	{Names: "modprobe insmod", Anywhere: true, Usual: Change, Mends: "kernel, module, /proc/sys, /dev/"},
	{Names: "rmmod", Anywhere: true, Usual: Remove},
	{Names: "ldconfig", Anywhere: true, Usual: Change, Mends: "shared librar, shared object", Refine: listsWith("-p")},
	{Names: "locale-gen localedef", Anywhere: true, Usual: Change, Mends: "locale"},
	{Names: "resize2fs growpart lvextend lvresize vgextend pvresize xfs_growfs logrotate", Anywhere: true, Usual: Change, Mends: "no space, disk"},
	{
		Names: "chronyc timedatectl ntpdate sntp hwclock", Anywhere: true, Usual: Look, Mends: "clock, skew, current time, not yet valid, not valid yet, request has expired, signature expired",
		Verbs: Verbs{Change: "makestep, burst, set-ntp, set-time, set-timezone"},
		Refine: func(c *Call) {
			if c.Name == "ntpdate" && !c.Has("-q") || c.Has("-s", "-sS", "--hctosys") {
				c.Effect = Change
			}
		},
	},
	{
		Names: "gpg gpg2 apt-key", Anywhere: true, Usual: Run, Mends: "public key, pubkey, secret key",
		Refine: func(c *Call) {
			switch {
			case c.Has("--dearmor", "--import", "--recv-keys", "--recv-key", "--refresh-keys") || c.Target(0) == "add":
				c.Effect = Permit
			case c.Has("--verify", "--list-keys", "--list-secret-keys", "-k", "-K", "--show-keys") || c.Target(0) == "list":
				c.Effect = Look
			}
		},
	},
	{Names: "sysctl crontab", Anywhere: true, Usual: Look, Refine: func(c *Call) {
		if c.Has("-w", "-p", "-e", "--system") || strings.Contains(c.Target(0), "=") {
			c.Effect = Change
		}
	}},
	{Names: "fsck e2fsck xfs_repair", Anywhere: true, Usual: Change, Mends: "needs cleaning, superblock, read-only file", Destroys: "* -L, * -y"},
	{Names: "reboot shutdown poweroff mkfs mkfs.ext4 mkfs.xfs dd wipefs", Anywhere: true, Usual: Change, Destroys: "*"},
	{Names: "sudo su", Anywhere: true, Usual: Enter},
	{Names: "kinit ssh-add ssh-agent ssh-copy-id", Anywhere: true, Usual: Login, Refine: func(c *Call) {
		if c.Name == "ssh-add" && c.Has("-l", "-L") {
			c.Effect = Look
		}
	}},
}

// refineSetting tells a version manager's questions and downloads from its switches.
func refineSetting(c *Call) {
	if e := everydayEffect(c.Target(0)); (e == Look || e == Install) && !cmdline.Among(c.Name, "export unset source .") {
		c.Effect = e
	}
	if len(c.Args) == 0 && c.Name == "export" || c.Name == "ulimit" && len(c.Targets) == 0 {
		c.Effect = Look
	}
}

// refineService reads "service nginx restart" as "systemctl restart nginx".
func refineService(c *Call) {
	if unit, verb, ok := strings.Cut(c.Verb, " "); ok && c.Name == "service" {
		c.Verb, c.Targets = verb, []string{unit}
	}
	if all := c.Operands(c.Tool.Valued); len(all) > 0 && strings.HasPrefix(all[0], "is-") {
		c.Effect, c.Verb, c.Targets = Look, all[0], all[1:]
	}
	if c.Verb == "" && len(c.Targets) == 0 {
		c.Effect = Look
	}
	for i, unit := range c.Targets {
		c.Targets[i] = strings.TrimSuffix(unit, ".service")
	}
}

// readDisks names the fullest file system.
func readDisks(_ *Call, output string) string {
	var fullest, mount string
	for _, line := range lex.Edges(output, 100, 0) {
		fields := strings.Fields(line)
		i := slices.IndexFunc(fields, func(f string) bool { return strings.HasSuffix(f, "%") && lex.IsNumber(f[:len(f)-1]) })
		if i < 0 || lex.StartsAny(line, "/dev/loop", "devfs", "map ") { // these are always full
			continue
		}
		if used := fields[i]; len(used) > len(fullest) || len(used) == len(fullest) && used > fullest {
			fullest, mount = used, fields[len(fields)-1]
		}
	}
	if fullest == "" {
		return ""
	}
	return mount + " " + fullest + " full"
}

func readMemory(_ *Call, output string) string {
	if fields := strings.Fields(lex.LineWith(output, "Mem:")); len(fields) > 2 {
		return fields[2] + " of " + fields[1] + " used"
	}
	return ""
}

// listsWith is for the programs that change something, unless given one of these flags.
func listsWith(flags ...string) func(*Call) {
	return func(c *Call) {
		if c.Has(flags...) {
			c.Effect = Look
		}
	}
}
