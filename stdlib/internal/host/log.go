package host

import (
	"bytes"
	"context"
	"log"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"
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
	fatal := func(l *log.Logger, v ...any) { l.Print(v...); exit(1) }
	fatalf := func(l *log.Logger, format string, v ...any) { l.Printf(format, v...); exit(1) }
	fatalln := func(l *log.Logger, v ...any) { l.Println(v...); exit(1) }
	return table{
		"Default": func() *log.Logger { return std },
		"Flags":   std.Flags, "SetFlags": std.SetFlags, "Prefix": std.Prefix, "SetPrefix": std.SetPrefix,
		"Writer": std.Writer, "SetOutput": std.SetOutput, "Output": std.Output,
		"Print": std.Print, "Printf": std.Printf, "Println": std.Println,
		"Panic": std.Panic, "Panicf": std.Panicf, "Panicln": std.Panicln,

		"Fatal":        func(v ...any) { fatal(std, v...) },
		"Fatalf":       func(format string, v ...any) { fatalf(std, format, v...) },
		"Fatalln":      func(v ...any) { fatalln(std, v...) },
		"Logger.Fatal": fatal, "Logger.Fatalf": fatalf, "Logger.Fatalln": fatalln,
	}
}

func (p *Process) slogTable() table {
	p.table("log") // makes the plain logger
	logs, current := &p.logs, p.logs.structured.Load
	logs.structured.Store(slog.New(plainHandler{logs, func(h slog.Handler) slog.Handler { return h }}))
	t := table{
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
	if err := h.extend(slog.NewTextHandler(&text, nil)).Handle(ctx, record); err != nil {
		return err
	}
	return h.logs.plain.Output(1, head+strings.TrimPrefix(text.String(), `level=INFO msg=""`))
}
