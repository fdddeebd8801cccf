package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/bezout-lab/bezout/internal/statedir"
	"github.com/bezout-lab/bezout/kernel"
)

func kernelCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "kernel",
		Short: "Install or run the Jupyter kernel",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	command.AddCommand(
		kernelSpecCommand("install", "Register the kernel with Jupyter", installKernel),
		kernelSpecCommand("uninstall", "Remove the kernel from Jupyter", uninstallKernel),
		&cobra.Command{
			Use:   "serve CONNECTION_FILE",
			Short: "Run the kernel; Jupyter calls this",
			// Some launchers, such as jupyter console, pass their own arguments on.
			Args:               cobra.MinimumNArgs(1),
			FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
			RunE:               serveKernel,
		},
	)
	return command
}

func serveKernel(cmd *cobra.Command, args []string) error {
	// Listen first: Jupyter connects about 12 ms after launch and, if refused, only 100 to 200 ms later.
	k, err := kernel.Listen(args[0], kernel.Options{Log: cmd.ErrOrStderr(), StateDir: statedir.Path()})
	if err != nil {
		return err
	}
	// A log that nobody reads any more must not end the kernel.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	go func() {
		for range interrupts {
			k.Interrupt()
		}
	}()
	ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGTERM)
	defer stop()
	k.Serve(ctx)
	return nil
}

func installKernel(dataDir string) (string, error) {
	executable, err := os.Executable()
	if err != nil {
		return "", err
	}
	dir, err := kernel.Install(dataDir, executable)
	return "Installed the kernel bezout in " + dir, err
}

func uninstallKernel(dataDir string) (string, error) {
	dir, err := kernel.Uninstall(dataDir)
	return "Removed " + dir, err
}

// kernelSpecCommand makes a command that acts on the data directory that Jupyter's flags choose.
func kernelSpecCommand(use, short string, act func(dataDir string) (report string, err error)) *cobra.Command {
	var user, sysPrefix bool
	var prefix string
	command := &cobra.Command{
		Use:   use,
		Short: short,
		Args: cobra.MatchAll(cobra.NoArgs, func(cmd *cobra.Command, _ []string) error {
			hasPrefix := cmd.Flags().Changed("prefix")
			if user && sysPrefix || hasPrefix && (user || sysPrefix) {
				return errors.New("give only one of --user, --sys-prefix and --prefix")
			}
			if hasPrefix && prefix == "" {
				return errors.New("--prefix is empty")
			}
			return nil
		}),
		RunE: func(cmd *cobra.Command, _ []string) error {
			dataDir, err := jupyterDataDir(sysPrefix, prefix)
			if err != nil {
				return err
			}
			report, err := act(dataDir)
			if err == nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), report)
			}
			return err
		},
	}
	command.Flags().BoolVar(&user, "user", false, "for this user, or in $JUPYTER_DATA_DIR (the default)")
	command.Flags().BoolVar(&sysPrefix, "sys-prefix", false, "in the active Python or conda environment")
	command.Flags().StringVar(&prefix, "prefix", "", "in `DIR`/share/jupyter")
	return command
}

func jupyterDataDir(sysPrefix bool, prefix string) (dir string, err error) {
	if sysPrefix {
		if prefix, err = pythonPrefix(); err != nil {
			return "", err
		}
	}
	if prefix == "" {
		return kernel.UserDataDir()
	}
	return filepath.Join(prefix, "share", "jupyter"), nil
}

// pythonPrefix is sys.prefix. An activated environment gives it without running Python.
func pythonPrefix() (string, error) {
	for _, variable := range []string{"VIRTUAL_ENV", "CONDA_PREFIX"} {
		if prefix := os.Getenv(variable); prefix != "" {
			return prefix, nil
		}
	}
	for _, python := range []string{"python3", "python"} {
		out, err := exec.Command(python, "-I", "-c", "import sys; sys.stdout.buffer.write(sys.prefix.encode())").Output()
		if prefix := strings.TrimSpace(string(out)); err == nil && prefix != "" {
			return prefix, nil
		}
	}
	return "", errors.New("--sys-prefix found no Python environment: activate one, or use --prefix DIR")
}
