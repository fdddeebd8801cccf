package host

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"log"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"

	"github.com/bezout-lab/bezout/internal/show/printable"
	"github.com/bezout-lab/bezout/internal/show/steady"
)

// logs is the default loggers of packages log and slog.
type logs struct {
	plain      *log.Logger
	structured atomic.Pointer[slog.Logger]
	level      slog.LevelVar // at which each passes records to the other
}

func (p *Process) logTable() table {
	std := log.New(stream{stderr}, "", log.LstdFlags)
	p.logs.plain = std
	t := table{
		"Default": func() *log.Logger { return std },
		"Flags":   std.Flags, "SetFlags": std.SetFlags, "Prefix": std.Prefix, "SetPrefix": std.SetPrefix,
		"Writer": std.Writer, "SetOutput": std.SetOutput, "Logger.Output": output,
		"Output": func(depth int, text string) error { return output(std, depth, text) },
	}
	for name, then := range map[string]func(text string){
		"Print": func(string) {}, "Panic": func(text string) { panic(text) }, "Fatal": func(string) { exit(1) },
	} {
		write := func(l *log.Logger, text string) {
			_ = output(l, 1, text) // package log drops this error too
			then(text)
		}
		t[name] = func(v ...any) { write(std, printable.Sprint(v...)) }
		t[name+"f"] = func(format string, v ...any) { write(std, printable.Sprintf(format, v...)) }
		t[name+"ln"] = func(v ...any) { write(std, printable.Sprintln(v...)) }
		t["Logger."+name] = func(l *log.Logger, v ...any) { write(l, printable.Sprint(v...)) }
		t["Logger."+name+"f"] = func(l *log.Logger, format string, v ...any) { write(l, printable.Sprintf(format, v...)) }
		t["Logger."+name+"ln"] = func(l *log.Logger, v ...any) { write(l, printable.Sprintln(v...)) }
	}
	return t
}

// guarding returns options under which a handler formats guard(v) in place of each value v.
func guarding(options *slog.HandlerOptions, guard func(any) any) *slog.HandlerOptions {
	guarded := *cmp.Or(options, new(slog.HandlerOptions))
	replace := guarded.ReplaceAttr
	guarded.ReplaceAttr = func(groups []string, a slog.Attr) slog.Attr {
		if replace != nil {
			a = replace(groups, a)
		}
		if a.Value = a.Value.Resolve(); a.Value.Kind() == slog.KindAny {
			a.Value = slog.AnyValue(guard(a.Value.Any()))
		}
		return a
	}
	return &guarded
}

func newTextHandler(w io.Writer, options *slog.HandlerOptions) *slog.TextHandler {
	return slog.NewTextHandler(w, guarding(options, printable.Value))
}

func newJSONHandler(w io.Writer, options *slog.HandlerOptions) *slog.JSONHandler {
	return slog.NewJSONHandler(w, guarding(options, steady.JSON))
}

func (p *Process) slogTable() table {
	p.table("log") // makes the plain logger
	logs, current := &p.logs, p.logs.structured.Load
	logs.structured.Store(slog.New(plainHandler{logs, func(h slog.Handler) slog.Handler { return h }}))
	t := table{
		"NewTextHandler": newTextHandler, "NewJSONHandler": newJSONHandler,
		"Value.String": valueString, "Attr.String": func(a slog.Attr) string { return a.Key + "=" + valueString(a.Value) },

		"Default":    current,
		"SetDefault": logs.setDefault,
		"SetLogLoggerLevel": func(level slog.Level) slog.Level {
			old := logs.level.Level()
			logs.level.Set(level)
			return old
		},
		"With": func(args ...any) *slog.Logger { return current().With(args...) },
		"Log": func(ctx context.Context, level slog.Level, msg string, args ...any) {
			current().Log(ctx, level, msg, args...)
		},
		"LogAttrs": func(ctx context.Context, level slog.Level, msg string, attrs ...slog.Attr) {
			current().LogAttrs(ctx, level, msg, attrs...)
		},
	}
	for name, level := range map[string]slog.Level{
		"Debug": slog.LevelDebug, "Info": slog.LevelInfo, "Warn": slog.LevelWarn, "Error": slog.LevelError,
	} {
		t[name] = func(msg string, args ...any) { current().Log(context.Background(), level, msg, args...) }
		t[name+"Context"] = func(ctx context.Context, msg string, args ...any) { current().Log(ctx, level, msg, args...) }
	}
	return t
}

func valueString(v slog.Value) string {
	if v.Kind() == slog.KindAny {
		return printable.Sprint(v.Any())
	}
	return v.String()
}

func (l *logs) setDefault(logger *slog.Logger) {
	l.structured.Store(logger)
	if _, isPlain := logger.Handler().(plainHandler); !isPlain {
		l.plain.SetOutput(recordWriter{logger, &l.level})
		l.plain.SetFlags(0)
	}
}

// A recordWriter passes the lines of package log to a structured logger.
type recordWriter struct {
	logger *slog.Logger
	level  slog.Leveler
}

func (w recordWriter) Write(line []byte) (int, error) {
	w.logger.Log(context.Background(), w.level.Level(), strings.TrimSuffix(string(line), "\n"))
	return len(line), nil
}

// A plainHandler writes records through package log, as slog's default does.
type plainHandler struct {
	logs *logs
	// extend applies the calls of WithAttrs and WithGroup so far.
	extend func(slog.Handler) slog.Handler
}

func (h plainHandler) Enabled(_ context.Context, level slog.Level) bool {
	return level >= h.logs.level.Level()
}

func (h plainHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return plainHandler{h.logs, func(base slog.Handler) slog.Handler { return h.extend(base).WithAttrs(attrs) }}
}

func (h plainHandler) WithGroup(name string) slog.Handler {
	return plainHandler{h.logs, func(base slog.Handler) slog.Handler { return h.extend(base).WithGroup(name) }}
}

func (h plainHandler) Handle(ctx context.Context, record slog.Record) error {
	head := record.Level.String() + " " + record.Message
	record.Time, record.Level, record.Message = time.Time{}, slog.LevelInfo, ""
	var text bytes.Buffer
	if err := h.extend(newTextHandler(&text, nil)).Handle(ctx, record); err != nil {
		return err
	}
	return output(h.logs.plain, 1, head+strings.TrimPrefix(text.String(), `level=INFO msg=""`))
}
