import { names } from '../../../../lib/shell/options';

/** The language, the runtimes, the browser, test runners and frameworks, and TypeScript's own types. */
const JAVASCRIPT = names(`
  Array ArrayBuffer Atomics BigInt Boolean DataView Date Error Function Infinity Intl JSON Map Math NaN Number
  Object Promise Proxy Reflect RegExp Set SharedArrayBuffer String Symbol WeakMap WeakRef WeakSet WebAssembly
  FinalizationRegistry Temporal Iterator AggregateError EvalError RangeError ReferenceError SyntaxError TypeError
  URIError arguments decodeURI decodeURIComponent encodeURI encodeURIComponent escape eval globalThis isFinite
  isNaN parseFloat parseInt undefined unescape

  AbortController AbortSignal Blob BroadcastChannel Buffer Bun Deno File FileList FileReader FormData Headers
  MessageChannel MessagePort Request Response TextDecoder TextEncoder URL URLSearchParams WebSocket Worker atob
  btoa clearImmediate clearInterval clearTimeout console crypto exports fetch global module performance process
  queueMicrotask require setImmediate setInterval setTimeout structuredClone

  Audio AudioContext Document DocumentFragment EventSource EventTarget Image ImageData Node NodeFilter NodeList
  Notification OffscreenCanvas Option Path2D Range Selection ShadowRoot Storage Text Window XMLHttpRequest
  XMLSerializer addEventListener alert browser caches cancelAnimationFrame chrome confirm createImageBitmap
  customElements devicePixelRatio dispatchEvent document event getComputedStyle getSelection history indexedDB
  innerHeight innerWidth localStorage location matchMedia navigator open postMessage prompt removeEventListener
  requestAnimationFrame requestIdleCallback screen scrollTo self sessionStorage window

  after afterAll afterEach assert before beforeAll beforeEach context cy Cypress describe expect expectTypeOf fail
  it jasmine jest spyOn suite test vi xit React JSX NodeJS defineProps defineEmits defineExpose withDefaults Astro

  any asserts bigint boolean const never null number object string symbol unknown void Awaited Capitalize
  ConstructorParameters Disposable Exclude Extract InstanceType Lowercase NoInfer NonNullable Omit Parameters
  Partial Pick PropertyKey PropertyDescriptor Record Required ReturnType TemplateStringsArray ThisType Uppercase
  RegExpMatchArray RequestInfo BufferEncoding PromiseSettledResult ImportMeta CanvasRenderingContext2D
`);
const JAVASCRIPT_FAMILIES =
  /^(?:HTML|SVG|CSS|DOM|IDB|RTC|WebGL|Media|Crypto|Readonly|[$_])|(?:Event|Element|Observer(?:Entry)?|Init|Iterable|Iterator|Generator|Like|Stream|Listener|\d+(?:Clamped)?Array)$/;

const PYTHON = names(`
  BaseException BaseExceptionGroup Ellipsis Exception ExceptionGroup False GeneratorExit KeyboardInterrupt None
  NotImplemented StopAsyncIteration StopIteration SystemExit True abs aiter all anext any ascii bin bool breakpoint
  bytearray bytes callable chr classmethod compile complex copyright credits delattr dict dir divmod enumerate eval
  exec exit filter float format frozenset getattr globals hasattr hash help hex id input int isinstance issubclass
  iter len license list locals map max memoryview min next object oct open ord pow print property quit range repr
  reversed round set setattr slice sorted staticmethod str sum super tuple type vars zip self cls match case
  reveal_type
`);
/** Plans leave the imports of these to the reader. */
const PYTHON_LIBRARY = names(`
  ABC Any AsyncMock Callable Counter Decimal Dict Enum Generator Iterable Iterator List Literal MagicMock Mapping Mock
  Optional Path Protocol Sequence Tuple TypedDict TypeVar Union abstractmethod argparse asyncio dataclass date datetime
  defaultdict field functools hashlib hmac importlib itertools json logging math patch pathlib pytest random shutil
  subprocess sys tempfile threading time timedelta timezone unittest uuid
`);
const PYTHON_ERRORS = names(`
  Arithmetic Assertion Attribute BlockingIO BrokenPipe Buffer ChildProcess ConnectionAborted Connection
  ConnectionRefused ConnectionReset EOF Environment FileExists FileNotFound FloatingPoint IO Import Indentation
  Index Interrupted IsADirectory Key Lookup Memory ModuleNotFound Name NotADirectory NotImplemented OS Overflow
  Permission ProcessLookup Recursion Reference Runtime Syntax System Tab Timeout Type UnboundLocal UnicodeDecode
  UnicodeEncode Unicode UnicodeTranslate Value ZeroDivision
`);

export type Language = 'javascript' | 'python';

export function isBuiltIn(name: string, language: Language): boolean {
  if (language === 'javascript') return JAVASCRIPT.has(name) || JAVASCRIPT_FAMILIES.test(name);
  const isError = name.endsWith('Error') && PYTHON_ERRORS.has(name.slice(0, -5));
  return PYTHON.has(name) || PYTHON_LIBRARY.has(name) || /^__|Warning$/.test(name) || isError;
}

/** Methods of the standard libraries whose names are near those that people give their own. */
export const isCommonMethod = (name: string): boolean =>
  /^(?:to[A-Z]|to_|mock|assert|(?:get|find|query)(?:All)?By|(?:get|set|remove)(?:Item|Attribute|Time|Date|Header)|(?:read|write|append|copy)(?:File|_text|_bytes)|(?:create|append|remove)(?:Element|Child)|find(?:Index|Last)|is_(?:file|dir)|isArray|forEach|replaceAll)|Sync$/.test(
    name,
  );
