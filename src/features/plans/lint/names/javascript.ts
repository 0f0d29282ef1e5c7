import type { SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/javascript';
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

export function namesIn(code: string): Names {
  const names: Names = { defined: [], members: [], uses: [], broken: false };
  const cursor = parser
    .configure({ dialect: /<\/\w|\/>/.test(code) ? 'ts jsx' : 'ts' })
    .parse(code)
    .cursor();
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
