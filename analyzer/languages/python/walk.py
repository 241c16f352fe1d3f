"""The walk over a Python file's tree. It carries aliases, guards and context down to each name."""

import re
from collections import ChainMap, defaultdict
from collections.abc import Iterator
from functools import cache, cached_property

import tree_sitter_python
from tree_sitter import Language, Node, Parser

from analyzer import kinds
from analyzer.facts import AMD, INTEL, NVIDIA, UNKNOWN, Fact
from analyzer.knowledge.packages import find_module
from analyzer.languages.guards import CUDA, all_of, narrow, negate, resolve_cuda_branches
from analyzer.languages.python import apis, kernels, launches, neutral, strings
from analyzer.languages.python.bindings import Bindings
from analyzer.languages.python.conditions import Conditions
from analyzer.languages.python.marks import Marks
from analyzer.languages.python.outline import Import, kernel_language
from analyzer.languages.python.steps import Steps
from analyzer.languages.python.syntax import Columns, Place, arguments, children, field

Visits = Iterator[tuple[Node | None, Place]]

# Python itself refuses deeper nesting, and asking a node for its parent costs its depth.
_DEEPEST = 200
_EXITS = ("return_statement", "continue_statement", "break_statement")
_PRINTS = re.compile(
    r"(?:^|[._])(?:print\w*|warn\w*|info|info_once|debug|error|critical|exception|log|skip|xfail"
    r"|exit|echo)$|(?:Error|Exception|Warning)$|^re\.\w+$"
)
_PROSE_KEYWORDS = ("help", "description", "long_description", "reason", "msg", "keywords", "doc")
_NON_WORD = re.compile(r"\W")
_AVAILABLE = re.compile(r"(?i)available|find_spec|installed|\bha(?:s|ve)_")


@cache
def _language() -> Language:
    return Language(tree_sitter_python.language())


class Walk:
    """Each `_visit_<node type>` yields the children to visit, with the place that each is in."""

    def __init__(self, marks: Marks, code: list[str], imports: list[Import]) -> None:
        self.marks, self.code = marks, code
        self.facts: list[Fact] = []
        self.conditions = Conditions()
        self.bindings = Bindings(marks, self.conditions)
        self.imports: defaultdict[int, list[Import]] = defaultdict(list)
        self.names = {"torch": "torch"}
        for each in imports:
            self.imports[each.line].append(each)
            # In `try: import cupy as xp`, the fallback must not hide the GPU package.
            if not find_module(self.names.get(each.name, "")):
                self.names[each.name] = each.meaning

    @cached_property
    def has_fp8(self) -> bool:
        return bool(re.search(rb"(?i)fp8|float8|e4m3", self.marks.source))

    def run(self, hinted: list[int]) -> list[Fact]:
        """`hinted` holds the lines around which tensors are worth following."""
        root = Parser(_language()).parse(self.marks.source).root_node
        place = Place(
            self.marks.source, Columns(self.marks.source), ChainMap(self.names), root, root
        )
        for node in children(root):
            self._note_helper(node, place)
        stack = [self._visit_block(root, place)]
        while stack:
            if (step := next(stack[-1], None)) is None:
                stack.pop()
            elif (child := step[0]) and len(stack) < _DEEPEST and self._is_marked(child):
                visit = getattr(self, f"_visit_{child.type}", self._visit)
                stack.append(iter(visit(child, step[1]) or ()))
        if any(isinstance(fact, kinds.NeutralForm) for fact in self.facts):
            self.facts += neutral.imports_end(root, place)
        if hinted:
            self.facts += Steps(place, self.conditions, hinted).run(root)
        return self._finish()

    def _is_marked(self, node: Node) -> bool:
        return self.marks.between(node.start_byte, node.end_byte)

    def _add(self, facts: Iterator[Fact], node: Node, place: Place) -> None:
        for fact in facts:
            self.facts.append(fact)
            if isinstance(fact, kinds.TorchApi | kinds.DeviceTest) and not self.marks.is_build:
                self.facts += neutral.forms(fact, node, place)

    def _finish(self) -> list[Fact]:
        facts = [self.bindings.refine(fact) for fact in self.facts]
        # `load` builds for the CPU too. Sources that the file does not name may be CUDA.
        sources = [fact.symbol for fact in facts if isinstance(fact, kinds.ExtensionSource)]
        loads_cuda = not sources or any(name.endswith(".cu") for name in sources)
        builders = (".CUDAExtension", ".load") if loads_cuda else (".CUDAExtension",)
        extensions = [
            fact
            for fact in facts
            if isinstance(fact, kinds.TorchExtension) and fact.symbol.endswith(builders)
        ]
        facts += (kinds.Hipified(*fact.site) for fact in extensions[:1])
        if not extensions:
            facts = [fact for fact in facts if not isinstance(fact, kinds.ExtensionSource)]
        return resolve_cuda_branches(facts, self.conditions.devices)

    def _note_helper(self, node: Node | None, place: Place) -> None:
        if node and node.type == "decorated_definition":
            node = field(node, "definition")
        if node and node.type == "function_definition" and self._is_marked(node):
            body = [n for n in children(field(node, "body")) if not _is_docstring(n)]
            if len(body) == 1 and body[0].type == "return_statement" and children(body[0]):
                self.conditions.helpers[place.text(field(node, "name"))] = children(body[0])[0]

    def _under(self, place: Place, condition: str) -> Place:
        return place._replace(guard=narrow(place.guard, condition))

    def _visit(self, node: Node, place: Place) -> Visits:
        return ((child, place) for child in node.named_children)

    def _visit_block(self, node: Node, place: Place) -> Visits:
        for statement in node.named_children:
            if self._is_marked(statement) and not _is_docstring(statement):
                yield statement, place._replace(statement=statement)
            if statement.type == "if_statement":
                for condition, body in self._branches(statement, place):
                    last = next((step.type for step in reversed(children(body))), "")
                    if last in _EXITS:
                        place = self._under(place, negate(condition))
                    elif last == "raise_statement":
                        place = place._replace(asserted=narrow(place.asserted, negate(condition)))
            elif statement.type == "assert_statement" and self._is_marked(statement):
                condition = self.conditions.of(statement.named_child(0), place)
                self._note_refusal(
                    statement, negate(condition), place._replace(statement=statement)
                )
                place = place._replace(asserted=narrow(place.asserted, condition))

    def _branches(self, statement: Node, place: Place) -> Iterator[tuple[str, Node | None]]:
        """Each branch's body, and the condition under which it is the one taken."""
        remaining = "1"
        for clause in (statement, *statement.children_by_field_name("alternative")):
            test = field(clause, "condition")
            condition = self.conditions.of(test, place) if test else "1"
            yield _both(remaining, condition), field(clause, "consequence") or field(clause, "body")
            remaining = _both(remaining, negate(condition))

    def _visit_if_statement(self, node: Node, place: Place) -> Visits:
        test = place.text(field(node, "condition"), 200)
        if "TYPE_CHECKING" in test:
            place = place._replace(need="never")
        elif place.need in ("required", "lazy"):
            place = place._replace(need="optional" if _AVAILABLE.search(test) else "lazy")
        testing = place
        clauses = (node, *node.children_by_field_name("alternative"))
        for clause, (taken, body) in zip(clauses, self._branches(node, place), strict=True):
            if condition := field(clause, "condition"):
                yield condition, testing._replace(statement=condition)
                testing = self._under(testing, negate(self.conditions.of(condition, place)))
            if [step.type for step in children(body)] == ["raise_statement"] and body:
                self._note_refusal(node, taken, place._replace(statement=body))
            yield body, self._under(place, taken)

    def _note_refusal(self, node: Node, condition: str, place: Place) -> None:
        """Note a module or function that fails on purpose on the strength of the vendor alone."""
        spares_nvidia = condition in (AMD, INTEL) or negate(NVIDIA) in condition
        is_certain = UNKNOWN not in condition and CUDA not in condition
        body = field(place.scope, "body") or place.scope
        if spares_nvidia and is_certain and node.parent == body and not place.guard:
            self.facts.append(
                kinds.Refusal(*self._under(place, condition).at(place.statement, "raise"))
            )

    def _visit_conditional_expression(self, node: Node, place: Place) -> Visits:
        if len(parts := children(node)) == 3:
            condition = self.conditions.of(parts[1], place)
            yield parts[1], place
            yield parts[0], self._under(place, condition)
            yield parts[2], self._under(place, negate(condition))

    def _visit_boolean_operator(self, node: Node, place: Place) -> Visits:
        left, right = field(node, "left"), field(node, "right")
        is_and = place.text(field(node, "operator")) == "and"
        # The right side decides the outcome too, so it makes a test on the left harmless.
        for operand, other in ((left, right), (right, left)):
            condition = self.conditions.of(other, place)
            is_version = operand is left and "version" in place.text(operand, 200)
            if is_version or (operand is left and CUDA in condition):
                condition = UNKNOWN
            yield operand, self._under(place, condition if is_and else negate(condition))

    def _visit_try_statement(self, node: Node, place: Place) -> Visits:
        handlers = [child for child in node.named_children if child.type == "except_clause"]
        falls_back = any(
            not re.search(r"\n\s*(?:raise\b|sys\.exit|exit\()|: *raise\b", place.text(handler))
            for handler in handlers
        )
        yield field(node, "body"), place._replace(need="optional") if falls_back else place
        yield from ((child, place) for child in children(node)[1:])

    def _visit_decorated_definition(self, node: Node, place: Place) -> Visits:
        function = field(node, "definition")
        decorators = [next(iter(children(child)), None) for child in children(node)[:-1]]
        for decorator in filter(None, decorators):
            name = place.text(decorator, 60).partition("(")[0].lower()
            if name.endswith("skipifrocm"):
                place = self._under(place, negate(AMD))
            elif name.endswith(("skipif", "skipunless")) and (given := arguments(decorator)):
                condition = self.conditions.of(given[0], place)
                condition = UNKNOWN if CUDA in condition else condition
                yield decorator, place._replace(statement=decorator)
                place = self._under(place, negate(condition) if "if" in name[-2:] else condition)
                decorators.remove(decorator)
        language = kernel_language([place.resolve(decorator) for decorator in decorators])
        if function and language and not place.kernel:
            self.facts += kernels.read(language, node, self.code, place)
            place = place._replace(kernel=language)
        yield from ((each, place._replace(statement=each)) for each in decorators if each)
        yield function, place

    def _visit_function_definition(self, node: Node, place: Place) -> Visits:
        self._note_helper(node, place)
        hidden = {}
        for parameter in children(field(node, "parameters")):
            hidden[_NON_WORD.split(place.text(parameter, 80).lstrip("*"), 1)[0]] = ""
            if self._is_marked(parameter):
                for value in (field(parameter, "type"), field(parameter, "value")):
                    yield value, place._replace(statement=parameter)
        need: kinds.Need = "lazy" if place.need == "required" else place.need
        names = place.names.new_child(hidden)
        yield field(node, "body"), place._replace(names=names, scope=node, need=need)

    def _visit_import_statement(self, node: Node, place: Place) -> None:
        for each in self.imports.pop(node.start_point.row + 1, []):
            if find_module(each.module) and place.need != "never":
                self.facts.append(kinds.PackageImport(*place.at(node, each.module), place.need))

    _visit_import_from_statement = _visit_import_statement

    def _visit_assignment(self, node: Node, place: Place) -> Visits:
        left, right = field(node, "left"), field(node, "right")
        if left is None or right is None:
            return
        self._read_option(place.text(left, 200), right, place)
        name, count = place.text(left, 200), len(self.facts)
        is_flag = self._is_marked(right) and self.bindings.follow_flag(name, right, place)
        if is_flag and place.resolve(right) == "torch.version.cuda":
            # Copying it is safe. What is done with the copy may not be.
            place.names[name] = "torch.version.cuda"
            return
        yield right, place
        found = self.facts[count:]
        if left.type not in ("identifier", "pattern_list", "tuple_pattern"):
            yield left, place
        elif [type(fact) for fact in found] == [kinds.TorchCapability]:
            if right.type in ("call", "subscript"):
                self.bindings.follow_capability(name, found[0], right, place)
        elif left.type == "identifier":
            self.bindings.follow_alias(name, right, place, bool(found))

    def _visit_call(self, node: Node, place: Place) -> Visits:
        function = field(node, "function")
        yield function, place
        callee = place.text(function, 200)
        given = arguments(node)
        if callee.endswith("import_module") and find_module(module := place.resolve(node)):
            need: kinds.Need = "lazy" if place.need == "required" else place.need
            self.facts.append(kinds.PackageImport(*place.at(node, module), need))
        elif callee == "getattr" and len(given) == 2 and ".float8" in place.resolve(node):
            self.facts += apis.read_name(node, place)
        elif callee.endswith("add_argument"):
            yield from ((each, place) for each in given if each.type == "keyword_argument")
        else:
            if launches.is_launch(node, place):
                self.facts += launches.read_tiles(node, place)
                for each in given:
                    self._read_option(place.text(field(each, "name")), field(each, "value"), place)
            in_message = place.in_message or bool(_PRINTS.search(callee))
            yield field(node, "arguments"), place._replace(in_message=in_message)

    def _read_option(self, name: str, value: Node | None, place: Place) -> None:
        if value is None or name.lower() not in launches.OPTIONS:
            return
        choices = [(value, place)]
        if value.type == "conditional_expression":
            steps = list(self._visit_conditional_expression(value, place))[1:]
            choices = [(choice, under) for choice, under in steps if choice]
        for choice, under in choices:
            self.facts += launches.read_option(name, choice, under)

    def _visit_keyword_argument(self, node: Node, place: Place) -> Visits:
        if place.text(field(node, "name")) not in _PROSE_KEYWORDS:
            yield field(node, "value"), place

    def _visit_raise_statement(self, node: Node, place: Place) -> Visits:
        return self._visit(node, place._replace(in_message=True))

    def _visit_assert_statement(self, node: Node, place: Place) -> Visits:
        for index, child in enumerate(children(node)):
            yield child, place._replace(in_message=index > 0)

    def _visit_identifier(self, node: Node, place: Place) -> None:
        self.bindings.note_use(place.text(node), place)
        self._add(apis.read_name(node, place), node, place)

    def _visit_attribute(self, node: Node, place: Place) -> Visits:
        self._add(apis.read_name(node, place), node, place)
        base = field(node, "object")
        while base and base.type == "attribute":
            base = field(base, "object")
        if base and base.type != "identifier":
            yield base, place

    def _visit_string(self, node: Node, place: Place) -> Visits:
        if not place.in_message:
            if (source := strings.read_source(node, place)) is not None:
                self.facts += source
                return
            if node.type == "string":
                self._add(strings.read(node, place, self.marks.is_build), node, place)
        is_text = place.in_message or node.type == "string"
        yield from self._visit(node, place._replace(in_message=is_text))

    _visit_concatenated_string = _visit_string

    def _visit_integer(self, node: Node, place: Place) -> None:
        if re.fullmatch(r"448(?:\.0*)?", place.text(node)) and self.has_fp8:
            is_limit = re.search(r"(?i)max|min|clamp|clip|scale", place.text(place.statement, 300))
            if node.type == "float" or is_limit:
                self.facts += apis.read_fp8("448", node, place)

    _visit_float = _visit_integer


def _is_docstring(statement: Node) -> bool:
    if statement.type != "expression_statement" or statement.named_child_count != 1:
        return False
    return statement.named_children[0].type in ("string", "concatenated_string")


def _both(first: str, second: str) -> str:
    return second if first == "1" else first if second == "1" else all_of([first, second])
