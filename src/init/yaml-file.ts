import { Document, isCollection, visit } from 'yaml';

/** YAML under a comment. What is nested deeper than `blockDepth` stands on one line. */
export function yamlFile(comment: string, contents: object, blockDepth: number): string {
  const document = new Document(contents, { aliasDuplicateObjects: false });
  document.commentBefore = ` ${comment}`;
  visit(document, {
    Collection(_, node, path) {
      node.flow = path.filter(isCollection).length > blockDepth;
    },
  });
  return document.toString({ lineWidth: 0 });
}
