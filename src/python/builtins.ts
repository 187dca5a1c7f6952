/** The names that Python defines in every module, apart from its exceptions and its keywords. */
export const BUILTINS: ReadonlySet<string> = new Set(
  `abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile complex
  delattr dict dir divmod enumerate eval exec exit filter float format frozenset getattr globals hasattr hash help hex
  id input int isinstance issubclass iter len list locals map max memoryview min next object oct open ord pow print
  property quit range repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars zip
  __import__ Ellipsis NotImplemented`.split(/\s+/),
);

export const BUILTIN_EXCEPTIONS: ReadonlySet<string> = new Set(
  `ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup BlockingIOError BrokenPipeError
  BufferError BytesWarning ChildProcessError ConnectionAbortedError ConnectionError ConnectionRefusedError
  ConnectionResetError DeprecationWarning EOFError EncodingWarning EnvironmentError Exception ExceptionGroup
  FileExistsError FileNotFoundError FloatingPointError FutureWarning GeneratorExit IOError ImportError
  ImportWarning IndentationError IndexError InterruptedError IsADirectoryError KeyError KeyboardInterrupt
  LookupError MemoryError ModuleNotFoundError NameError NotADirectoryError NotImplementedError OSError
  OverflowError PendingDeprecationWarning PermissionError ProcessLookupError RecursionError ReferenceError
  ResourceWarning RuntimeError RuntimeWarning StopAsyncIteration StopIteration SyntaxError SyntaxWarning
  SystemError SystemExit TabError TimeoutError TypeError UnboundLocalError UnicodeDecodeError UnicodeEncodeError
  UnicodeError UnicodeTranslateError UnicodeWarning UserWarning ValueError Warning ZeroDivisionError`.split(
    /\s+/,
  ),
);

/** The methods of strings, numbers, containers, files and regex matches. Such a name says little about the receiver. */
export const BUILTIN_METHODS: ReadonlySet<string> = new Set(
  `add append appendleft bit_length capitalize casefold center clear close copy count decode difference
  difference_update discard encode end endswith expandtabs extend extendleft find findall finditer flush format
  format_map fromkeys fullmatch get group groupdict groups hex index insert intersection intersection_update isalnum
  isalpha isascii isdecimal isdigit isdisjoint isidentifier islower isnumeric isprintable isspace issubset issuperset
  istitle isupper items join keys ljust lower lstrip match move_to_end partition pop popitem popleft read readline
  readlines remove removeprefix removesuffix replace reverse rfind rindex rjust rotate rpartition rsplit rstrip search
  seek setdefault sort span split splitlines start startswith strip sub swapcase symmetric_difference tell title
  to_bytes translate union update upper values write writelines zfill`.split(/\s+/),
);
