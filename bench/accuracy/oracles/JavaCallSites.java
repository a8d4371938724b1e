import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ParameterizedTypeTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.tools.ToolProvider;

/**
 * Compiles the files named on standard input, and prints one line for each written call: its file,
 * line and name; "method", "plain" or "error"; and the file, line and name of what it calls, if
 * that is among the sources. Tabs separate the fields.
 */
public final class JavaCallSites extends TreePathScanner<Void, Void> {
  private final Trees trees;
  private final StringBuilder output = new StringBuilder();

  private JavaCallSites(Trees trees) {
    this.trees = trees;
  }

  public static void main(String[] arguments) throws IOException {
    var compiler = ToolProvider.getSystemJavaCompiler();
    var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    var sources = files.getJavaFileObjectsFromStrings(input.lines().toList());
    // Nothing of the repository runs, and missing dependencies do not stop the analysis.
    var options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW", "-Xmaxerrs", "1000000");
    var task = (JavacTask) compiler.getTask(null, files, problem -> {}, options, null, sources);
    var units = task.parse();
    task.analyze();
    var scanner = new JavaCallSites(Trees.instance(task));
    for (CompilationUnitTree unit : units) {
      scanner.scan(unit, null);
    }
    System.out.write(scanner.output.toString().getBytes(StandardCharsets.UTF_8));
    System.out.flush();
  }

  @Override
  public Void visitMethodInvocation(MethodInvocationTree call, Void unused) {
    Tree callee = call.getMethodSelect();
    if (end(callee) >= 0) {
      boolean isMember = callee instanceof MemberSelectTree;
      Element method = trees.getElement(new TreePath(getCurrentPath(), callee));
      print(end(callee), lastName(callee), isMember, trusted(method, call.getArguments()));
    }
    return super.visitMethodInvocation(call, unused);
  }

  @Override
  public Void visitNewClass(NewClassTree creation, Void unused) {
    Tree type = creation.getIdentifier();
    if (type instanceof ParameterizedTypeTree generic) {
      type = generic.getType();
    }
    TreePath parent = getCurrentPath().getParentPath();
    boolean isEnumConstant =
        parent.getLeaf() instanceof VariableTree
            && trees.getElement(parent) != null
            && trees.getElement(parent).getKind() == ElementKind.ENUM_CONSTANT;
    Element constructor = trusted(constructorOf(creation), creation.getArguments());
    if (!isEnumConstant) {
      print(end(type), lastName(type), false, constructor);
    } else if (!creation.getArguments().isEmpty()) {
      print(start(creation), lastName(type), false, constructor);
    }
    return super.visitNewClass(creation, unused);
  }

  /** Null if an argument's type is missing: javac then takes any overload to get on. */
  private Element trusted(Element target, List<? extends Tree> arguments) {
    for (Tree argument : arguments) {
      TypeMirror type = trees.getTypeMirror(new TreePath(getCurrentPath(), argument));
      if (type == null || type.getKind() == TypeKind.ERROR) {
        return null;
      }
    }
    return target;
  }

  /** For an anonymous class: its superclass's constructor, or else its interface. */
  private Element constructorOf(NewClassTree creation) {
    ClassTree body = creation.getClassBody();
    if (body == null) {
      return trees.getElement(getCurrentPath());
    }
    Element base = trees.getElement(new TreePath(getCurrentPath(), creation.getIdentifier()));
    if (base != null && base.getKind() == ElementKind.INTERFACE) {
      return base;
    }
    for (Tree member : body.getMembers()) {
      if (member instanceof MethodTree method
          && method.getName().contentEquals("<init>")
          && method.getBody().getStatements().get(0) instanceof ExpressionStatementTree first
          && first.getExpression() instanceof MethodInvocationTree call) {
        return trees.getElement(new TreePath(getCurrentPath(), call.getMethodSelect()));
      }
    }
    return null;
  }

  private void print(long position, String name, boolean isMember, Element target) {
    CompilationUnitTree unit = getCurrentPath().getCompilationUnit();
    boolean isKnown =
        target instanceof ExecutableElement
            || (target != null && target.getKind() == ElementKind.INTERFACE);
    String kind = !isKnown ? "error" : isMember ? "method" : "plain";
    output.append(String.join("\t", place(unit, position), name, kind));
    if (isKnown) {
      appendDeclaration(target);
    }
    output.append('\n');
  }

  private void appendDeclaration(Element target) {
    Element owner = target.getEnclosingElement();
    boolean isConstructor = target.getKind() == ElementKind.CONSTRUCTOR;
    TreePath path = trees.getPath(target);
    if (path == null && owner.getKind() == ElementKind.RECORD) {
      // An accessor that is not written is declared by its component.
      for (Element field : ElementFilter.fieldsIn(((TypeElement) owner).getEnclosedElements())) {
        if (field.getSimpleName().equals(target.getSimpleName())) {
          path = trees.getPath(field);
        }
      }
    }
    if (path == null) {
      return;
    }
    CompilationUnitTree unit = path.getCompilationUnit();
    long position = trees.getSourcePositions().getStartPosition(unit, path.getLeaf());
    Element named = isConstructor ? owner : target;
    output.append('\t').append(place(unit, position)).append('\t').append(named.getSimpleName());
  }

  private long start(Tree tree) {
    return trees.getSourcePositions().getStartPosition(getCurrentPath().getCompilationUnit(), tree);
  }

  /** Negative for a tree that the compiler made up. */
  private long end(Tree tree) {
    CompilationUnitTree unit = getCurrentPath().getCompilationUnit();
    return trees.getSourcePositions().getEndPosition(unit, tree) - 1;
  }

  private static String lastName(Tree name) {
    return name instanceof MemberSelectTree member
        ? member.getIdentifier().toString()
        : name.toString();
  }

  private static String place(CompilationUnitTree unit, long position) {
    return unit.getSourceFile().getName() + "\t" + unit.getLineMap().getLineNumber(position);
  }
}
