import type { SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/python';
import type { Names } from './scan';

const BINDS_NEXT = /^(?:def|class|as|for|global|nonlocal|type)$/;
const GROUPS = /^(?:Tuple|Array|Parenthesized)Expression$/;

/** Whether it stands left of `=`, or between `for` and `in`, alone or among others. */
function isTarget(node: SyntaxNode): boolean {
  const { parent } = node;
  if (parent && GROUPS.test(parent.name)) return isTarget(parent);
  let [before, after] = [node.prevSibling, node.nextSibling];
  if (parent?.name === 'AssignStatement' || parent?.name === 'NamedExpression') {
    while (after && after.name !== 'AssignOp' && after.name !== 'TypeDef') after = after.nextSibling;
    return after !== null;
  }
  for (let n = 0; n < 20 && before && (/^[,*]$|^VariableName$/.test(before.name) || GROUPS.test(before.name)); n++)
    before = before.prevSibling;
  return before?.name === 'for' || before?.name === 'as';
}

function isDefinition(node: SyntaxNode): boolean {
  const [before, parent] = [node.prevSibling?.name ?? '', node.parent?.name ?? ''];
  if (parent === 'ParamList') return before !== 'AssignOp';
  return BINDS_NEXT.test(before) || /^(?:CapturePattern|ScopeStatement|TypeParam)$/.test(parent) || isTarget(node);
}

export function namesIn(written: string): Names {
  // A method is often shown at its depth in the class. Inside a block, it parses.
  const opening = /^[ \t]+\S/.test(written.replace(/^\s*\n/, '')) ? 'if 1:\n' : '';
  const code = opening + written;
  const names: Names = { defined: [], members: [], uses: [], broken: false };
  const cursor = parser.parse(code).cursor();
  do {
    if (cursor.type.isError) names.broken = true;
    if (cursor.name !== 'VariableName' && cursor.name !== 'PropertyName') continue;
    const { node } = cursor;
    const { parent, prevSibling, nextSibling } = node;
    const [name, at] = [code.slice(node.from, node.to), node.from - opening.length];
    if (node.name === 'PropertyName') {
      if (parent?.nextSibling?.name === 'ArgList') names.uses.push({ name, at, how: 'member' });
      else if (parent && isTarget(parent)) names.members.push(name);
    } else if (parent?.name === 'ImportStatement') {
      const from = code.slice(parent.from, Math.min(node.from, parent.from + 300)).match(/^from (\S+) import\b/)?.[1];
      if (from && prevSibling?.name !== 'as') names.uses.push({ name, at, how: 'import', from });
      else if (from || code[parent.from] === 'i') names.defined.push(name);
    } else if (isDefinition(node)) {
      names.defined.push(name);
    } else if (nextSibling?.name !== 'AssignOp' && prevSibling?.name !== '.' && parent?.name !== 'KeywordPattern') {
      names.uses.push({ name, at, how: nextSibling?.name === 'ArgList' ? 'call' : 'value' });
    }
  } while (cursor.next());
  return names;
}
