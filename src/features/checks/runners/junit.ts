import { SaxesParser } from 'saxes';
import { clip, type Found, type Report } from './runner';

export function readJunit(lines: Iterable<string>): Report {
  const tests: Found[] = [];
  const parser = new SaxesParser();
  let [test, inFailure, depth, opened] = [undefined as Found | undefined, false, 0, false];
  const addText = (text: string): void => {
    if (test && inFailure) test.failure = clip((test.failure ?? '') + text);
  };
  parser.on('opentag', ({ name, attributes: { classname, file = '', name: title, message, status } }) => {
    [depth, opened] = [depth + 1, true];
    if (name === 'testcase') {
      const ran = !/^(notrun|disabled|skipped)$/.test(status ?? '');
      test = {
        file,
        name: [...new Set([classname, title])].filter(Boolean).join('.'),
        status: ran ? 'passed' : 'skipped',
      };
    } else if (test && (name === 'failure' || name === 'error')) {
      [test.status, inFailure] = ['failed', true];
      addText(message ? `${message}\n` : '');
    } else if (test?.status === 'passed' && name === 'skipped') test.status = 'skipped';
  });
  parser.on('closetag', ({ name }) => {
    [depth, inFailure] = [depth - 1, false];
    if (name === 'testcase' && test && tests.push(test)) test = undefined;
  });
  parser.on('text', addText);
  parser.on('cdata', addText);
  // Runners copy control characters into their reports. Only a missing end makes one unusable.
  parser.on('error', () => {});
  for (const line of lines) parser.write(`${line}\n`);
  return { tests, whole: opened && depth === 0 };
}
