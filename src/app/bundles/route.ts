export { principlesCited, principlesInvoked } from '../../features/routing/principles';
export { route } from '../../features/routing/router';
