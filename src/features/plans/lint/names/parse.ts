import type { SyntaxNode } from '@lezer/common';
import { parser as javascript } from '@lezer/javascript';
import { parser as python } from '@lezer/python';
import type { Names, Use } from './scan';

/** The module that a name in `import { … }` or `const { … } = require(…)` comes from. */
function moduleOf(node: SyntaxNode, code: string): string | undefined {
  const owner = node.parent?.name === 'PatternProperty' ? node.parent.parent : node.parent;
  if (owner?.name !== 'ImportGroup' && owner?.name !== 'ObjectPattern') return undefined;
  return code.slice(owner.to, owner.to + 300).match(/^\s*(?:from|= (?:require|await import)\()\s*['"]([^'"]+)/)?.[1];
}

function howUsed(node: SyntaxNode): Use['how'] | undefined {
  const { name, parent, nextSibling, prevSibling } = node;
  if (name === 'TypeName') return prevSibling?.name === '.' ? undefined : 'type';
  if (name === 'PropertyName')
    return parent?.name === 'MemberExpression' && parent.nextSibling?.name === 'ArgList' ? 'member' : undefined;
  if (name === 'JSXIdentifier') return /^JSX(Open|SelfClosing)Tag$/.test(parent?.name ?? '') ? 'call' : undefined;
  if (parent?.name === 'ExportGroup') return undefined;
  return nextSibling?.name === 'ArgList' || nextSibling?.name === 'TypeArgList' ? 'call' : 'value';
}

export function javascriptNames(code: string): Names {
  const names: Names = { defined: [], members: [], uses: [], broken: false };
  const dialect = /<\/\w|\/>/.test(code) ? 'ts jsx' : 'ts';
  const cursor = javascript.configure({ dialect }).parse(code).cursor();
  do {
    if (cursor.type.isError) names.broken = true;
    if (!/^(?:Variable|Type|Property)(?:Name|Definition)$|^JSXIdentifier$/.test(cursor.name)) continue;
    const { node, from: at } = cursor;
    const name = code.slice(at, cursor.to);
    const from = moduleOf(node, code);
    const isAlias = node.prevSibling?.name === 'as' || node.prevSibling?.name === ':';
    const isAssigned = node.name === 'PropertyName' && node.parent?.nextSibling?.name === 'Equals';
    if (from !== undefined && !isAlias) names.uses.push({ name, at, how: 'import', from });
    else if (node.name === 'PropertyDefinition' || isAssigned) names.members.push(name);
    else if (node.name.endsWith('Definition') || node.nextSibling?.name === 'Equals') names.defined.push(name);
    else {
      const how = howUsed(node);
      if (how && !(node.name === 'JSXIdentifier' && /^[a-z]/.test(name))) names.uses.push({ name, at, how });
    }
  } while (cursor.next());
  return names;
}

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

export function pythonNames(written: string): Names {
  // A method is often shown at its depth in the class. Inside a block, it parses.
  const opening = /^[ \t]+\S/.test(written.replace(/^\s*\n/, '')) ? 'if 1:\n' : '';
  const code = opening + written;
  const names: Names = { defined: [], members: [], uses: [], broken: false };
  const cursor = python.parse(code).cursor();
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
