import {existsSync, readFileSync} from 'node:fs'
import {join} from 'node:path'
import type {Folder} from '../folder.ts'
import {VENV_NAMES, venvIn} from '../python.ts'
import {type Dependencies, type InstallSteps, installWith} from '../stack.ts'

export const pythonDependencies: Dependencies = {
  inputs: ['pyproject.toml', 'setup.py', 'setup.cfg', 'requirements*.txt', 'uv.lock', 'poetry.lock', 'Pipfile*'],
  folders: VENV_NAMES.map((venv) => `${venv}/pyvenv.cfg`),
  written: /\.?venv|env|[^/]+\.egg-info/,
  install(folder, usersOwn): InstallSteps {
    const locked =
      installWith(folder.has('uv.lock'), 'uv', 'uv sync --frozen --inexact --link-mode=copy') ??
      installWith(folder.has('poetry.lock'), 'poetry', 'POETRY_VIRTUALENVS_IN_PROJECT=true poetry install') ??
      installWith(folder.has('Pipfile.lock'), 'pipenv', 'PIPENV_VENV_IN_PROJECT=1 pipenv sync --dev')
    const venv = venvIn(usersOwn)
    if (venv === undefined) return [locked]
    if (locked !== undefined) return [{venv}, locked]
    return [
      {venv},
      ...changedRequirements(folder, usersOwn).map((name) => `${venv}/bin/python -m pip install -r ${name}`),
    ]
  },
}

/** A copied venv has what the user's requirements ask for. This tree may ask for more. */
function changedRequirements(folder: Folder, usersOwn: string): string[] {
  const textOf = (path: string): string => (existsSync(path) ? readFileSync(path, 'utf8') : '')
  return folder.names.filter(
    (name) =>
      /^requirements[\w.-]*\.txt$/.test(name) && textOf(join(folder.onDisk, name)) !== textOf(join(usersOwn, name)),
  )
}
