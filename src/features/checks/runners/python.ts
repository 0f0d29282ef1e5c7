import { type Runner, readResultLines } from './runner';

export const pytest: Runner = { name: 'pytest', read: readResultLines };
export const unittest: Runner = { name: 'unittest', read: readResultLines };

/** Python loads `sitecustomize` at every start, whichever tool starts it. */
const START = `
import os, sys
HERE = os.path.dirname(__file__)
sys.path[:] = [entry for entry in sys.path if entry != HERE]
if sys.version_info >= (3, 7):
    import importlib.machinery, importlib.util
    def load(name):
        spec = importlib.util.spec_from_file_location(name, os.path.join(HERE, name + '.py'))
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
        return sys.modules[name]
    load('pawl_imports').install(load)
    if importlib.machinery.PathFinder.find_spec('sitecustomize'):
        del sys.modules['sitecustomize']
        import sitecustomize
`;

/** Waits for a runner to be imported, and sends an editable install's imports to the code under test. */
const IMPORTS = String.raw`
import os, sys, importlib.util
HERE = os.path.dirname(__file__)
TARGET, *SOURCES = os.environ.get('PAWL_REDIRECT', '').split(os.pathsep)

def moved(path):
    real = os.path.realpath(path) + os.sep
    if 'site-packages' not in real and not real.startswith((TARGET + os.sep, os.path.dirname(os.path.realpath(os.__file__)))):
        for source in SOURCES:
            if real.startswith(source + os.sep):
                return os.path.normpath(TARGET + real[len(source):])
    return path

class Finder:
    def find_spec(self, name, path=None, target=None):
        watched = {'_pytest.config': 'pawl_pytest', 'unittest.runner': 'pawl_unittest'}.get(name)
        if not watched and (path or not SOURCES):
            return None
        others = [each for each in sys.meta_path[sys.meta_path.index(self) + 1:] if hasattr(each, 'find_spec')]
        spec = next(filter(None, (each.find_spec(name, path, target) for each in others)), None)
        if spec and watched:
            run = spec.loader.exec_module
            spec.loader.exec_module = lambda module: (run(module), self.load(watched).attach(module))
        elif spec and spec.has_location and moved(spec.origin) != spec.origin:
            if not os.path.exists(moved(spec.origin)):
                raise ModuleNotFoundError('No module named %r' % name, name=name)
            return importlib.util.spec_from_file_location(name, moved(spec.origin))
        return spec

def install(load):
    if SOURCES:
        sys.path[:] = [moved(entry) for entry in sys.path]
    Finder.load = staticmethod(load)
    sys.meta_path.insert(0, Finder())

class Report:
    """Only the outermost runner reports: one that a test starts is part of that test."""
    def __init__(self, runner):
        import json, time
        self.dumps, self.file, self.files = json.dumps, None, None
        if os.environ.pop('PAWL_HOOK', None):
            base = os.path.join(os.path.dirname(HERE), 'reports', '%d-%d' % (time.time() * 1000, os.getpid()))
            with open(os.environ['PAWL_FILES'], encoding='utf8') if 'PAWL_FILES' in os.environ else open(os.devnull) as wanted:
                self.files = json.loads(wanted.read() or 'null')
            with open(base + '.json', 'w') as note:
                json.dump({'runner': runner, 'cwd': os.getcwd(), 'narrowed': True}, note)
            self.file = open(base + '.report', 'w', buffering=1)
    def wants(self, path):
        return self.files is None or os.path.realpath(str(path)) in self.files
    def add(self, file, name, status, failure='', load_error=False):
        failure = failure if len(failure) < 8000 else failure[:4000] + failure[-4000:]
        self.file.write(self.dumps({'file': file, 'name': name, 'status': status, 'failure': failure, 'loadError': load_error}) + '\n')
    def end(self, whole):
        self.file.write('"end"\n' if whole else '')
        self.file.close()
        os.environ['PAWL_HOOK'] = os.path.dirname(HERE)
`;

const PYTEST = `
'PYTEST_DONT_REWRITE'
import os
from pawl_imports import Report

def attach(config):
    config.default_plugins += (__name__,)

def pytest_configure(config):
    report = Report('pytest')
    if report.file:
        # An old failure must not hide the tests after it.
        config.option.maxfail, config.option.continue_on_collection_errors = 0, True
        cov = config.pluginmanager.getplugin('_cov')
        if cov and report.files is not None:
            cov.options.cov_fail_under = 0
        if report.files is not None and getattr(config.option, 'tx', None):
            config.option.dist, config.option.tx = 'no', []
        config.pluginmanager.register(reporter(config, report))

def reporter(config, report):
    import pytest
    results = {}
    def note(result, status, load_error=False):
        if results.get(result.nodeid, [''])[0] != 'failed':
            results[result.nodeid] = (status, result.longreprtext if result.failed else '', load_error)
    def ignored(path):
        return True if os.path.isfile(str(path)) and not report.wants(path) and not str(path).endswith('__init__.py') else None
    class Reporter:
        if int(pytest.__version__.split('.')[0]) >= 7:
            def pytest_ignore_collect(self, collection_path): return ignored(collection_path)
        def pytest_collection_modifyitems(self, items):
            items[:] = [item for item in items if report.wants(item.fspath)]
        def pytest_collectreport(self, report):
            if not report.passed: note(report, report.outcome, True)
        def pytest_runtest_logreport(self, report):
            if report.outcome != 'rerun' and (report.when == 'call' or not report.passed): note(report, report.outcome)
        def pytest_sessionfinish(self, session, exitstatus):
            for nodeid, result in results.items():
                file, _, name = nodeid.partition('::')
                report.add(os.path.join(str(config.rootdir), file), name, *result)
            report.end(exitstatus not in (2, 3) and len(results) >= session.testscollected * (not config.option.collectonly))
            if exitstatus == 5 and report.files is not None: session.exitstatus = 0
    return Reporter()
`;

const UNITTEST = `
import sys
from pawl_imports import Report

def cases(suite):
    return [case for each in suite for case in cases(each)] if hasattr(suite, '__iter__') else [suite]

def place(test):
    """The file and name of a test. One that could not be imported is named after its module."""
    unloaded = type(test).__module__ == 'unittest.loader'
    module = test._testMethodName if unloaded else type(test).__module__
    file = getattr(getattr(test, '_dt_test', None), 'filename', None) or getattr(sys.modules.get(module), '__file__', None)
    if unloaded:
        import os
        paths = [os.path.join(entry, *module.split('.')) + '.py' for entry in sys.path]
        return next(filter(os.path.exists, paths), ''), '' if any(map(os.path.exists, paths)) else module
    return '' if module.startswith('unittest') else file or '', test.id().replace(module + '.', '', 1)

def attach(runner):
    run = runner.TextTestRunner.run
    def reported(self, suite):
        report = Report('unittest')
        if not report.file:
            return run(self, suite)
        if report.files is not None:
            suite = sys.modules['unittest'].TestSuite(test for test in cases(suite) if report.wants(place(test)[0]))
        results, make = {}, self._makeResult
        def watched():
            result = make()
            start = result.startTest
            result.startTest = lambda test: (results.setdefault(id(test), [test, 'passed']), start(test))
            return result
        self._makeResult, self.failfast = watched, False
        result = run(self, suite)
        unexpected = [(test, 'It passed, but is marked as an expected failure.') for test in result.unexpectedSuccesses]
        for status, found in ('skipped', result.skipped + result.expectedFailures), ('failed', result.failures + result.errors + unexpected):
            for test, text in found:
                test = getattr(test, 'test_case', test)
                results[id(test)] = [test, status, text, type(test).__module__ == 'unittest.loader']
        for test, *rest in results.values():
            report.add(*place(test), *rest)
        report.end(not result.shouldStop)
        return result
    runner.TextTestRunner.run = reported
`;

export const PYTHON_MODULES = {
  sitecustomize: START,
  pawl_imports: IMPORTS,
  pawl_pytest: PYTEST,
  pawl_unittest: UNITTEST,
};
