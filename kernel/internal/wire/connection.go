package wire

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
)

// A Connection is the file in which a client tells the kernel where to listen.
type Connection struct {
	Transport       string `json:"transport"`
	IP              string `json:"ip"`
	ShellPort       int    `json:"shell_port"`
	ControlPort     int    `json:"control_port"`
	StdinPort       int    `json:"stdin_port"`
	IOPubPort       int    `json:"iopub_port"`
	HeartbeatPort   int    `json:"hb_port"`
	Key             string `json:"key"`
	SignatureScheme string `json:"signature_scheme"`
}

// ReadConnection reads and checks a connection file.
func ReadConnection(path string) (Connection, error) {
	f, err := os.Open(path)
	if err != nil {
		return Connection{}, err
	}
	defer func() { _ = f.Close() }() // only read
	var file struct {
		Connection
		Key      *string `json:"key"`
		CurveKey string  `json:"curve_secretkey"`
	}
	if err := json.NewDecoder(io.LimitReader(f, 1<<20)).Decode(&file); err != nil {
		return Connection{}, fmt.Errorf("%s is not a connection file: %w", path, err)
	}
	if file.Key == nil { // running unsigned code must be asked for
		return Connection{}, fmt.Errorf(`%s is not a connection file: it has no "key"`, path)
	}
	if file.CurveKey != "" {
		return Connection{}, fmt.Errorf("%s asks for CURVE encryption, which this kernel lacks", path)
	}
	c := file.Connection
	c.Key = *file.Key
	if err := c.check(); err != nil {
		return Connection{}, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

func (c Connection) check() error {
	if c.Transport != "tcp" && c.Transport != "ipc" && c.Transport != "" {
		return fmt.Errorf("the transport is %q, not tcp or ipc", c.Transport)
	}
	if c.IP == "" { // Go would listen on every interface
		return fmt.Errorf(`"ip" is missing`)
	}
	names := []string{"shell_port", "control_port", "stdin_port", "iopub_port", "hb_port"}
	for i, port := range []int{c.ShellPort, c.ControlPort, c.StdinPort, c.IOPubPort, c.HeartbeatPort} {
		if port < 1 || port > 65535 {
			return fmt.Errorf("%q must be from 1 to 65535, got %d", names[i], port)
		}
	}
	return nil
}

// Address returns the arguments of net.Listen or net.Dial for one of c's ports.
func (c Connection) Address(port int) (network, address string) {
	if c.Transport == "ipc" {
		return "unix", c.IP + "-" + strconv.Itoa(port)
	}
	if c.IP == "*" {
		return "tcp", ":" + strconv.Itoa(port)
	}
	return "tcp", net.JoinHostPort(c.IP, strconv.Itoa(port))
}

func (c Connection) listen(port int) (net.Listener, error) {
	network, address := c.Address(port)
	l, err := net.Listen(network, address)
	if err == nil || network != "unix" {
		return l, err
	}
	// A kernel that was killed leaves its socket file to the one that replaces it.
	if info, statErr := os.Lstat(address); statErr != nil || info.Mode()&os.ModeSocket == 0 {
		return nil, err
	}
	if live, dialErr := net.Dial(network, address); dialErr == nil {
		_ = live.Close()
		return nil, err
	}
	_ = os.Remove(address) // Listen reports it if this failed
	return net.Listen(network, address)
}
